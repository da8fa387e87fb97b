<?php

$pdo = new PDO('sqlite:' . __DIR__ . '/../var/books.db');
$sql = 'SELECT title FROM books WHERE listed = 1';
$params = [];
if (isset($_GET['author'])) {
    $sql .= " AND author = '" . $_GET['author'] . "'";
}
if (isset($_GET['year'])) {
    $sql .= ' AND year = ?';
    $params[] = $_GET['year'];
}

$stmt = $pdo->prepare($sql);
$stmt->execute($params);

header('Content-Type: application/json');
echo json_encode($stmt->fetchAll(PDO::FETCH_COLUMN));
