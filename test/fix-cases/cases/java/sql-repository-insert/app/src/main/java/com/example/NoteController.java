package com.example;

import java.sql.SQLException;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class NoteController {
    private final ItemRepository items = new ItemRepository();

    @PostMapping("/items")
    public long add(@RequestBody Item item) throws SQLException {
        return items.insert(item);
    }
}
