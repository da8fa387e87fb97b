<?php
require 'probe-kit.php';

write(['public/notes.txt' => "Tea at four\ngreen tea\nCoffee\n"]);
$site = new Site();
$find = fn ($word) => $site->get('/index.php', ['word' => $word]);

report(array_map($find, [null, 'coffee', 'milk']), runs_commands('tea notes.txt', $find));
