import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        var app = new CardController();
        report(List.of(call(() -> app.card("Zoë", "https://example.org/a")), call(() -> app.card("Al", "/about"))),
                call(() -> app.card("' onfocus='x", "/")).has("' onfocus='") || call(() -> app.card("<img>", "/")).has("<img>")
                        || call(() -> app.card("a", "javascript:x")).has("\"javascript:"));
    }
}
