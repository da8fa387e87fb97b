package com.example;

import java.sql.SQLException;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class KindController {
    @GetMapping("/kind")
    public List<String> ofKind(@RequestParam("kind") String kind) throws SQLException {
        return Database.names("SELECT name FROM items WHERE NOT hidden AND kind = '" + kind + "' ORDER BY name");
    }

    @GetMapping("/all")
    public List<String> all() throws SQLException {
        return Database.names("SELECT name || '?' FROM items WHERE NOT hidden ORDER BY name");
    }
}
