<?php

header('Content-Type: text/plain');
$name = $_GET['name'] ?? 'a.txt';
$size = `wc -c < 'files/$name'`;
echo trim((string) $size);
