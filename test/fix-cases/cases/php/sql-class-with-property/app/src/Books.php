<?php

declare(strict_types=1);

namespace Library;

final class Books
{
    public function __construct(private \PDO $db)
    {
    }

    public function search(string $word, int $after): array
    {
        $sql = sprintf("SELECT title FROM books WHERE listed = 1 AND title LIKE '%%%s%%' AND year > %d", $word, $after);

        return $this->db->query($sql)->fetchAll(\PDO::FETCH_COLUMN);
    }
}
