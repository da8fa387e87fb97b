<?php
require 'probe-kit.php';

$site = new Site();
$show = fn ($query) => $site->get('/index.php', $query);

report(
    array_map($show, [[], ['note' => "one\ntwo"]]),
    renders_raw(array_map($show, [['note' => '<x-marker>']]), '<x-marker'),
);
