<?php

$pdo = new PDO('sqlite:' . __DIR__ . '/../var/books.db');
$sql = "SELECT title FROM books WHERE listed = 1 AND author = '" . ($_GET['author'] ?? '') . "'";

header('Content-Type: application/json');
echo json_encode(['query' => $sql, 'titles' => $pdo->query($sql)->fetchAll(PDO::FETCH_COLUMN)]);
