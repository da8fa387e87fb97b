<?php
$page = isset($_GET['page']) ? $_GET['page'] : 'home';
?>
<main>
<?php include dirname(__DIR__) . "/pages/$page.php"; ?>
</main>
