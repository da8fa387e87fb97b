<?php

require __DIR__ . '/../inc/db.php';

function titles_by($author)
{
    global $pdo;
    $titles = [];
    foreach ($pdo->query("SELECT title FROM books WHERE listed = 1 AND author = '$author'") as $row) {
        $titles[] = $row['title'];
    }
    return $titles;
}

header('Content-Type: application/json');
echo json_encode(titles_by($_GET['author'] ?? ''));
