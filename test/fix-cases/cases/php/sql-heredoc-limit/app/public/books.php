<?php

$pdo = new PDO('sqlite:' . __DIR__ . '/../var/books.db');
$author = $_GET['author'] ?? 'Austen';
$limit = $_GET['limit'] ?? 10;

$result = $pdo->query(<<<SQL
    SELECT title FROM books
    WHERE listed = 1 AND author = '$author'
    ORDER BY year LIMIT $limit
    SQL);

header('Content-Type: application/json');
echo json_encode($result->fetchAll(PDO::FETCH_COLUMN));
