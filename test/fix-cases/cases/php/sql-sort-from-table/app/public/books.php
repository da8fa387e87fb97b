<?php

$pdo = new PDO('sqlite:' . __DIR__ . '/../var/books.db');
$columns = ['name' => 'title', 'age' => 'year'];
$column = $columns[$_GET['sort'] ?? 'name'] ?? 'title';
$direction = strtoupper($_GET['dir'] ?? '') === 'DESC' ? 'DESC' : 'ASC';

header('Content-Type: application/json');
echo json_encode($pdo->query("SELECT title FROM books WHERE listed = 1 ORDER BY $column $direction")->fetchAll(PDO::FETCH_COLUMN));
