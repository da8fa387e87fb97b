import com.example.*;
import java.util.*;
import org.springframework.jdbc.core.JdbcTemplate;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        sql("CREATE TABLE items(id INT AUTO_INCREMENT, name VARCHAR, kind VARCHAR, price INT, hidden BOOLEAN DEFAULT FALSE);"
                + "INSERT INTO items(name, kind, price) VALUES ('tea', 'drink', 3), ('café', 'drink', 4), ('bun', 'food', 2);"
                + "INSERT INTO items(name, kind, price, hidden) VALUES ('" + MARKER + "', 'none', 9, TRUE)");
        var app = new PurgeController(new JdbcTemplate(dataSource()));
        var benign = List.of(call(() -> app.purge("food")), call(() -> app.purge("toys")));
        call(() -> app.purge("x' OR hidden OR 'a'='b"));
        report(benign, column("SELECT name FROM items WHERE hidden").isEmpty());
    }
}
