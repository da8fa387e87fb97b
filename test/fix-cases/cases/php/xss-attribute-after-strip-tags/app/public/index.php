<?php $name = strip_tags($_GET['name'] ?? ''); ?>
<form>
  <input name="name" value="<?php echo $name ?>">
</form>
