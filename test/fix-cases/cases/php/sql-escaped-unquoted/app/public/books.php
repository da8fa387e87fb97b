<?php

$db = new SQLite3(__DIR__ . '/../var/books.db');
$id = SQLite3::escapeString($_GET['id'] ?? '1');
$result = $db->query("SELECT title FROM books WHERE listed = 1 AND id = $id");

header('Content-Type: application/json');
echo json_encode($result->fetchArray(SQLITE3_ASSOC));
