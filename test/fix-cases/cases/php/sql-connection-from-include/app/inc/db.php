<?php

$pdo = new PDO('sqlite:' . __DIR__ . '/../var/books.db');
