package com.example;

import java.util.List;
import java.util.Set;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class SortController {
    private final JdbcTemplate jdbc;

    public SortController(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    private static final Set<String> COLUMNS = Set.of("name", "price");

    @GetMapping("/sorted")
    public List<String> sorted(@RequestParam("by") String by) {
        String column = COLUMNS.contains(by) ? by : "name";
        return jdbc.queryForList("SELECT name FROM items WHERE NOT hidden ORDER BY " + column, String.class);
    }
}
