<?php

$db = new SQLite3(__DIR__ . '/../var/books.db');
$author = $_GET['author'] ?? '';

header('Content-Type: application/json');
echo json_encode($db->querySingle("SELECT title FROM books WHERE listed = 1 AND author = '$author'"));
