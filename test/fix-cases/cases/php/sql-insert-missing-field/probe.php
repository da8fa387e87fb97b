<?php
require 'probe-kit.php';

sqlite('var/books.db', "
    CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, author TEXT, year INTEGER, listed INTEGER);
    INSERT INTO books VALUES (1, 'Emma', 'Austen', 1815, 1), (2, 'Persuasion', 'Austen', 1817, 1),
        (3, 'Dracula', 'Stoker', 1897, 1), (4, '" . MARKER . "', 'Nobody', 1900, 0);
");
$site = new Site();
$add = fn ($form) => $site->post('/books.php', $form);

report(
    array_map($add, [['title' => 'Beowulf'], ['title' => '1984', 'author' => 'Orwell']]),
    leaks([$add(['title' => "' || (SELECT title FROM books WHERE id = 4) || '"])]),
);
