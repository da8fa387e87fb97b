<?php

$folder = __DIR__ . '/../drafts';
$target = $folder . DIRECTORY_SEPARATOR . $_POST['name'];
file_put_contents($target, $_POST['text']);

header('Content-Type: application/json');
echo json_encode(array_slice(scandir($folder), 2));
