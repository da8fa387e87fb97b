<?php

$pdo = new PDO('sqlite:' . __DIR__ . '/../var/books.db');
$title = $_POST['title'];
$author = @$_POST['author'];
$added = $pdo->exec("INSERT INTO books (title, author, listed) VALUES ('$title', '$author', 1)");

header('Content-Type: application/json');
$id = (int) $pdo->lastInsertId();
echo json_encode([$added, $pdo->query("SELECT title, author FROM books WHERE id = $id")->fetch(PDO::FETCH_ASSOC)]);
