<?php

$next = $_GET['next'] ?? '/account.php';
header('Location: ' . $next, true, 303);
exit;
