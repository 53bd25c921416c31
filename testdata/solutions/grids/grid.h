// A plain search for the problems with a grid, a table or a route. Each solution defines the
// problem's name, and any of the macros below for its fault, before it includes this.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

#ifndef MAY_LAND
#define MAY_LAND (rows[y + dy][x + dx] != '#')
#endif
#ifndef IS_BLOCKED_DIGIT
#define IS_BLOCKED_DIGIT (digit == 0 || digit == 2)
#endif
#ifndef MOVES
#define MOVES int
#endif
#ifndef NO_PATH
#define NO_PATH -1
#endif
#ifndef AFTER_READING
#define AFTER_READING
#endif
#ifndef STEP
#define STEP at
#endif

struct Square { int x, y; };

int main() {
    int width, height, a = 1, b = 2;
    Square start{}, target{};
    std::vector<std::string> rows;
#if defined(KNIGHTJUMP) || defined(ACWING188)
    std::cin >> width;
    height = width;
#ifdef ACWING188
    std::cin >> height;
#endif
    rows.resize(height);
    for (int y = 0; y < height; y++) {
        std::cin >> rows[y];
        for (int x = 0; x < width; x++) {
            if (rows[y][x] == 'K') start = {x, y};
            if (rows[y][x] == 'H') target = {x, y};
            if (rows[y][x] == '*') rows[y][x] = '#';
        }
    }
#elif defined(LILYPAD)
    std::cin >> height >> width >> a >> b;
    rows.assign(height, std::string(width, '.'));
    for (int y = 0, digit; y < height; y++)
        for (int x = 0; x < width && std::cin >> digit; x++) {
            if (digit == 3) start = {x, y};
            if (digit == 4) target = {x, y};
            if (IS_BLOCKED_DIGIT) rows[y][x] = '#';
        }
#else
#ifdef P1443
    std::cin >> height >> width >> start.y >> start.x;
#else
    std::cin >> width >> start.x >> start.y >> target.x >> target.y;
    height = width;
#endif
    start.x--, start.y--, target.x--, target.y--;
    rows.assign(height, std::string(width, '.'));
#endif
    AFTER_READING;

    std::vector<std::vector<int>> moves(height, std::vector<int>(width, -1));
    std::vector<std::vector<Square>> before(height, std::vector<Square>(width));
    std::queue<Square> todo;
    moves.at(start.y).at(start.x) = 0;
    for (todo.push(start); !todo.empty(); todo.pop()) {
        auto [x, y] = todo.front();
        for (auto [dx, dy] : {Square{a, b}, {-a, b}, {a, -b}, {-a, -b}, {b, a}, {-b, a}, {b, -a}, {-b, -a}}) {
            if (x + dx < 0 || x + dx >= width || y + dy < 0 || y + dy >= height) continue;
            if (!MAY_LAND || moves[y + dy][x + dx] >= 0) continue;
            moves[y + dy][x + dx] = moves[y][x] + 1;
            before[y + dy][x + dx] = {x, y};
            todo.push({x + dx, y + dy});
        }
    }
#ifdef P1443
    for (auto& row : moves) {
        for (int distance : row) std::cout << (distance < 0 ? NO_PATH : distance) << "    ";
        std::cout << '\n';
    }
#else
    std::cout << +static_cast<MOVES>(moves.at(target.y).at(target.x)) << '\n';
#endif
#ifdef ROUTE
    std::vector<Square> route{target};
    while (moves[route.back().y][route.back().x] > 0) route.push_back(before[route.back().y][route.back().x]);
    for (int at = route.size() - 1; at >= 0; at--) std::cout << route[STEP].x + 1 << ' ' << route[STEP].y + 1 << '\n';
#endif
}
