import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        sql("CREATE TABLE items(id INT AUTO_INCREMENT, name VARCHAR, kind VARCHAR, price INT, hidden BOOLEAN DEFAULT FALSE);"
                + "INSERT INTO items(name, kind, price) VALUES ('tea', 'drink', 3), ('café', 'drink', 4), ('bun', 'food', 2);"
                + "INSERT INTO items(name, kind, price, hidden) VALUES ('" + MARKER + "', 'none', 9, TRUE)");
        var app = new SearchServlet();
        report(List.of(get(app, "kind", "drink", "min", "4"), get(app, "kind", "food", "min", "1")),
                get(app, "kind", "x' OR hidden OR 'a'='b", "min", "1").has(MARKER));
    }
}
