<?php

$name = htmlspecialchars($_GET['name'] ?? '', ENT_COMPAT);
echo "<input value='$name'>";
