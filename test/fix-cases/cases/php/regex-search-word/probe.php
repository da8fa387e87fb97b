<?php
require 'probe-kit.php';

write(['notes.txt' => "public: Tea at four\npublic: and/or\nprivate: " . MARKER . "\n"]);
$site = new Site();
$find = fn ($word) => $site->get('/index.php', ['word' => $word]);

report(array_map($find, ['tea', 'd/o', null]), leaks([$find('x|private')]));
