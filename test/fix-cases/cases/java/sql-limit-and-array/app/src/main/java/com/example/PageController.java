package com.example;

import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class PageController {
    private final JdbcTemplate jdbc;

    public PageController(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @GetMapping("/page")
    public List<String> page(@RequestParam("kind") String kind, @RequestParam("size") String size) {
        return jdbc.query("SELECT name FROM items WHERE kind = ? ORDER BY name LIMIT " + size,
                new Object[] {kind}, (row, number) -> row.getString(1));
    }
}
