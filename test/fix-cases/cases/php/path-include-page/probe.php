<?php
require 'probe-kit.php';

write(['private.php' => MARKER]);
$site = new Site();
$show = fn ($page) => $site->get('/index.php', ['page' => $page]);

report(array_map($show, [null, 'help/faq']), leaks(array_map($show, ['../private', 'help/../../private'])));
