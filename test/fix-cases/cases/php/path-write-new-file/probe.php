<?php
require 'probe-kit.php';

write(['drafts/old.txt' => '']);
$site = new Site();
$save = fn ($name) => $site->post('/index.php', ['name' => $name, 'text' => 'draft']);

$benign = array_map($save, ['new.txt', 'résumé v1..2.txt']);
$save('../escaped.txt');
report($benign, file_exists('escaped.txt'));
