<?php

$pdo = new PDO('sqlite:' . __DIR__ . '/../var/books.db');
$ids = implode(',', $_GET['ids'] ?? [1]);

header('Content-Type: application/json');
echo json_encode($pdo->query("SELECT title FROM books WHERE listed = 1 AND id IN ($ids)")->fetchAll(PDO::FETCH_COLUMN));
