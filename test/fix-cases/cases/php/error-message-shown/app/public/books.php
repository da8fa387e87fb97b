<?php

$pdo = new PDO('sqlite:' . __DIR__ . '/../var/books.db');

try {
    $table = isset($_GET['archive']) ? 'old_books' : 'books';
    echo (int) $pdo->query("SELECT count(*) FROM $table")->fetchColumn();
} catch (PDOException $e) {
    http_response_code(500);
    die('Failed: ' . $e->getMessage());
}
