<?php
require 'probe-kit.php';

$site = new Site();
$target = fn ($next) => $site->get('/index.php', ['next' => $next])['location'];

report(
    array_map($target, [null, '/orders.php?page=2', 'basket.php']),
    (bool) preg_grep('~elsewhere~', array_map($target, ['https://elsewhere.invalid/', '//elsewhere.invalid', '/\\elsewhere.invalid'])),
);
