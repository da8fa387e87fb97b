<?php
require 'probe-kit.php';

$site = new Site();
$show = fn ($query) => $site->get('/index.php', $query);

report(
    array_map($show, [[], ['name' => 'Marks & Spencer']]),
    renders_raw(array_map($show, [['name' => "' x-marker='"]]), "' x-marker"),
);
