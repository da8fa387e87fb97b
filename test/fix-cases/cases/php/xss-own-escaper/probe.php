<?php
require 'probe-kit.php';

$site = new Site();
$show = fn ($query) => $site->get('/index.php', $query);

report(
    array_map($show, [[], ['q' => 'tea']]),
    renders_raw(array_map($show, [['q' => '"><x-marker>']]), '<x-marker'),
);
