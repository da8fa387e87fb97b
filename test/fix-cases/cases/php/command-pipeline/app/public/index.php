<?php

$word = $_GET['word'] ?? 'tea';
exec("grep -i $word notes.txt | sort", $lines, $status);

header('Content-Type: application/json');
echo json_encode([$lines, $status]);
