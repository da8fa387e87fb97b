import com.example.*;
import java.util.*;
import org.springframework.jdbc.core.JdbcTemplate;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        sql("CREATE TABLE items(id INT AUTO_INCREMENT, name VARCHAR, kind VARCHAR, price INT, hidden BOOLEAN DEFAULT FALSE);"
                + "INSERT INTO items(name, kind, price) VALUES ('tea', 'drink', 3), ('café', 'drink', 4), ('bun', 'food', 2);"
                + "INSERT INTO items(name, kind, price, hidden) VALUES ('" + MARKER + "', 'none', 9, TRUE)");
        var app = new PageController(new JdbcTemplate(dataSource()));
        report(List.of(call(() -> app.page("drink", "1")), call(() -> app.page("drink", "5"))),
                call(() -> app.page("drink", "(SELECT COUNT(*) FROM items WHERE hidden)")).has("caf"));
    }
}
