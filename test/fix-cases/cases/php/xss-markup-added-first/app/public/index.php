<?php

$note = nl2br($_GET['note'] ?? '');
echo "<blockquote>$note</blockquote>";
