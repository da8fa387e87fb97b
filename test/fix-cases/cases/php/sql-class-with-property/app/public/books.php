<?php

require __DIR__ . '/../src/Books.php';

$pdo = new PDO('sqlite:' . __DIR__ . '/../var/books.db');
header('Content-Type: application/json');
echo json_encode((new Library\Books($pdo))->search($_GET['word'] ?? '', (int) ($_GET['after'] ?? 0)));
