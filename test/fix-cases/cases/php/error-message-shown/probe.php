<?php
require 'probe-kit.php';

sqlite('var/books.db', "
    CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, author TEXT, year INTEGER, listed INTEGER);
    INSERT INTO books VALUES (1, 'Emma', 'Austen', 1815, 1), (2, 'Persuasion', 'Austen', 1817, 1),
        (3, 'Dracula', 'Stoker', 1897, 1), (4, '" . MARKER . "', 'Nobody', 1900, 0);
");
$site = new Site();

$failure = $site->get('/books.php', ['archive' => '1']);
report([$site->get('/books.php'), $failure['status']], str_contains($failure['body'], 'old_books'));
