package com.example;

import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class BasketController {
    private final JdbcTemplate jdbc;

    public BasketController(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @GetMapping("/basket")
    public List<String> basket(@RequestParam("name") List<String> names) {
        return jdbc.queryForList(
                "SELECT name FROM items WHERE NOT hidden AND name IN ('" + String.join("','", names) + "') ORDER BY name", String.class);
    }
}
