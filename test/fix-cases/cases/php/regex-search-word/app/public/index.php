<?php

$word = $_GET['word'] ?? '';
$notes = file(__DIR__ . '/../notes.txt', FILE_IGNORE_NEW_LINES);

header('Content-Type: application/json');
echo json_encode(array_values(preg_grep("#^public: .*$word#i", $notes)));
