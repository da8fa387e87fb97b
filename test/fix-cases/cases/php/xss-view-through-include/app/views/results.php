<h1>Results for <?= $term ?></h1>
<?php if ($count > 0): ?>
  <p><?= $count ?> letters</p>
<?php endif ?>
