<?php

$term = $_GET['q'] ?? '';
$count = strlen($term);

include __DIR__ . '/../views/results.php';
