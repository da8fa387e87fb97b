<?php

$pdo = new PDO('sqlite:' . __DIR__ . '/../var/books.db');
$where = ['listed = 1'];
$params = [];
if (isset($_GET['year'])) {
    $where[] = 'year = :year';
    $params[':year'] = $_GET['year'];
}
if (isset($_GET['author'])) {
    $where[] = "author = '{$_GET['author']}'";
}

$stmt = $pdo->prepare('SELECT title FROM books WHERE ' . implode(' AND ', $where));
$stmt->execute($params);

header('Content-Type: application/json');
echo json_encode($stmt->fetchAll(PDO::FETCH_COLUMN));
