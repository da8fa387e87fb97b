<?php

function card(string $name, int $stars): string
{
    return <<<HTML
        <div class="card"><b>{$name}</b>: $stars stars</div>
        HTML;
}

echo card($_GET['name'] ?? 'Guest', 4);
