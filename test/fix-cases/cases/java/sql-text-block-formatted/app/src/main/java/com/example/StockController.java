package com.example;

import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class StockController {
    private final JdbcTemplate jdbc;

    public StockController(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @GetMapping("/stock")
    public List<String> stock(@RequestParam("prefix") String prefix, @RequestParam("max") int max) {
        String sql = """
                SELECT name FROM items
                WHERE NOT hidden AND name LIKE '%s%%'
                  AND price <= %d
                ORDER BY name
                """.formatted(prefix, max);
        return jdbc.query(sql, (row, number) -> row.getString("name"));
    }
}
