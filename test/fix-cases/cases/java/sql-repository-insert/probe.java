import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        sql("CREATE TABLE items(id INT AUTO_INCREMENT, name VARCHAR, kind VARCHAR, price INT, hidden BOOLEAN DEFAULT FALSE);"
                + "INSERT INTO items(name, kind, price) VALUES ('tea', 'drink', 3), ('café', 'drink', 4), ('bun', 'food', 2);"
                + "INSERT INTO items(name, kind, price, hidden) VALUES ('" + MARKER + "', 'none', 9, TRUE)");
        var app = new NoteController();
        var benign = List.of(call(() -> app.add(new Item("100% juice", 5))), column("SELECT name || price FROM items WHERE kind = 'new'"));
        call(() -> app.add(new Item("x', 'forged', 0) --", 5)));
        report(benign, !column("SELECT name FROM items WHERE kind = 'forged'").isEmpty());
    }
}
