package com.example;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class PurgeController {
    private final JdbcTemplate jdbc;

    public PurgeController(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @PostMapping("/purge")
    public int purge(@RequestParam("kind") String kind) {
        jdbc.execute("DELETE FROM items WHERE NOT hidden AND kind = '" + kind + "'");
        return jdbc.queryForObject("SELECT COUNT(*) FROM items", Integer.class);
    }
}
