<?php

$pdo = new PDO('sqlite:' . __DIR__ . '/../var/books.db');
header('Content-Type: application/json');

if (isset($_GET['author']) && $book = $pdo->query("SELECT title FROM books WHERE listed = 1 AND author = '$_GET[author]' ORDER BY id DESC")->fetch(PDO::FETCH_ASSOC)) {
    echo json_encode($book);
} else {
    echo 'null';
}
