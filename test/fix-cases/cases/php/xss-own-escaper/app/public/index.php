<?php

function h($text)
{
    return htmlspecialchars((string) $text, ENT_QUOTES | ENT_HTML5);
}
?>
<form action="<?= h($_SERVER['PHP_SELF']) ?>"><input value="<?= h($_GET['q'] ?? '') ?>"></form>
