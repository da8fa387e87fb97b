<p>Questions about <?= strlen($page) ?></p>
