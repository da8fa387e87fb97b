<?php
require 'probe-kit.php';

write(['public/files/a.txt' => 'abc', 'public/files/two words.txt' => 'abcdef']);
$site = new Site();
$measure = fn ($name) => $site->get('/index.php', ['name' => $name]);

report(array_map($measure, [null, 'two words.txt']), runs_commands('a.txt', $measure));
