# Templates for made-up sentences. Every one is labelled in full, by docs/research/labels.md.
#
#   [a|b|]        one of these, which may be empty
#   {name}        a rule of this file, or a slot of names.py
#   {=name}       the same, but with one value throughout the sentence
#   {name:upper}  in capitals; there are also lower, title, spaced and wide
#   <ORG:...>     one entity; labels inside it are dropped, since the longest name wins
#   \s \t \w      a space, a tab and a full-width space; \ also escapes brackets and bars
#   ...^3         this choice is three times as likely
#
# A rule under `words` has its choices between spaces, and one under `lines` has one a line.

# Percentages of the characters. The first three are real sentences, from copies.py.
shares:
  swapped: 42
  lookalike: 5
  alone: 0.5
  cell: 1.5
  people: 8
  forms: 10
  side_by_side: 5
  organisations: 6
  addresses: 5
  latin_names: 5
  plain_english: 4
  speech: 5
  no_names: 3

words:
  # Marks and numbers
  colon: ：^8 :^2 :\s ：\s \s^2 \t \w []
  gap: '[]^4 \s^4 \s\s \w \t 、^2'
  cut: \s^4 \s\s \t^3 \w ，^2 ； \s\|\s ,
  bar: \t^4 \s^3 \s\s , \s\|\s \|
  pad: '[]^3 \s^2'
  d: 0 1 2 3 4 5 6 7 8 9
  n: 1 2 3 4 5 6 7 8 9
  nn: '{n}^2 [1|2]{d}^2 {n}{d}'
  dddd: '{d}{d}{d}{d}'
  count: '{nn} {n}{d}{d}'
  numeral: 一 二 三 四 五 六 七 八 九 十
  capital: A B C D E F G H J K L M N P Q R S T V W X Y Z
  year: 20[0|1|2]{d}^3 199{d}
  day: '{n} 1{d} 2{n}'
  date: '{year}年{n}月{day}日^3 {year}-0{n}-1{d} {year}/{n}/{day} {year}.{n}.{day}'
  when: 今天 明天 昨天 后天 下周[一|二|三|四|五] 周[一|三|五][上午|下午|] 今天下午 明天上午 月底 {n}月{day}[日|号]
  time: 1{d}:[0|1|2|3|4|5]{d} 09:[1|3|5]{d}:2{d}
  period: '[200{d}|201[0|1|2|3]].0{n}[-|—|~|\s-\s][201[5|6|7|8|9]|202[0|1|2|3|4]].0{n}'
  phone: 1[3|5|7|8]{d}{dddd}{dddd}^4 1[3|8]{d}****{dddd} 0{n}{d}-{n}{d}{d}{dddd}
  id_number: '{n}{d}{dddd}19[7|8|9]{d}0{n}1{d}{d}{d}{d}[{d}|X]'
  money: '{count}元 {count}万元 {nn},{d}00.00元 ¥{count}.{d}0 人民币[壹|贰|叁|伍|陆|柒][万|仟|拾万]元整'
  code: '{capital}{capital}{dddd}{dddd} {capital}{capital}-{year}-0{d}{d} {dddd}{dddd}{dddd}'
  email: '{pinyin_surname}[.|_|]{pinyin}[{d}{d}|]@{english}.[com|cn|com.cn]'
  short_place: 京 津 沪 渝 冀 豫 云 辽 黑 湘 皖 鲁 新 苏 浙 赣 鄂 桂 甘 晋 蒙 陕 吉 闽 贵 粤 青 川 宁 琼
  plate: '{short_place}{capital}[·||\s|][{d}|{capital}][{d}|{capital}]{d}{d}{d}'
  case_number: >-
    （{year}）{short_place}0{n}[0{n}|][民初|民终|刑初|刑终|执|行初|民申|执恢|民特]{count}号^3
    ({year}){short_place}0{n}{d}{d}[民初|刑初|执]{n}{d}{d}{d}号
  paper_number: '{short_place}[政发|政办发|财税|人社发|教函|建规|环审|市监处罚|发改投资|卫医|国税发|府办|公通字|价费][〔{year}〕|\[{year}\]]{count}号'

  # People
  odd_surname: 曾 单 解 仇 区 朴 查 盖 乐 缪 翟 覃 都 华 宁 任 燕 纪 过 万 闻 伍 陆 时 年 向 来 从 和 于 方 文 高 常 成 应 将 连 全 那 原 尚 管 包 关 路 车 房 党 付 代 易 经 同 花 米 水 门 言 谈 商 景 居 南 毕 左 计 费
  double_surname: 欧阳^4 司马 上官^2 诸葛 东方 皇甫 尉迟 令狐 慕容 司徒 夏侯 端木 公孙 长孙 宇文 南宫 轩辕 申屠 呼延 闻人 淳于 澹台 钟离 赫连 西门 独孤 濮阳
  surname: '{listed_surname}^50 {odd_surname}^4 {double_surname}'
  modern_letter: 子 梓 宇 浩 欣 涵 轩 雨 思 一 诗 佳 晨 若 语 沐 嘉 可 心 怡 然 泽 睿 萱 彤 妍 博 安 乐 亦 之 如 以 书 知 予 天 星 小 晓
  person: >-
    {surname}{given}^10 {surname}{given_letter}^2 {surname}{given_letter}{given_letter}^2
    {surname}{modern_letter}[{modern_letter}|{given_letter}]^3 {listed_person}^2
  hard_person: >-
    {word_name}^7 {surname}{word_given}^4 {word_name}{given_letter} {odd_surname}{given}^4
    {double_surname}{given}^2 {listed_surname}{listed_surname}{given} {surname}{numeral}{given_letter}
  masked: >-
    {surname}某^5 {surname}某某^4 {surname}某[甲|乙|丙|丁]^2 {surname}某{n}^2 {surname}某{given_letter}^3
    {surname}[*|**]^2 {surname}[*|×|X]{given_letter}^2 {surname}[X|XX|x|xx|×|××]^2 {surname}[x|X|×]{n}
  minority_name: 阿依古丽 买买提 艾力 努尔 古丽 阿不都 热合曼 吐尔逊 玉素甫 帕提古丽 艾尔肯 迪丽 木拉提 哈力克 巴合提 阿布力孜 依明 库尔班 热依拉 赛力克 麦麦提 肉孜 托合提
  tibetan_name: 扎西 次仁 卓玛 格桑 达瓦 尼玛 洛桑 旺堆 央金 顿珠 多吉 拉姆 索朗 平措 德吉 才让 丹增 曲珍
  minority: >-
    {minority_name}[江|||]·{minority_name}^4 {tibetan_name}{tibetan_name}^3
    [乌兰|巴特|斯琴|娜仁|那顺|朝鲁|宝音|阿拉腾][其其格|巴图|图雅|高娃|巴雅尔|格日乐|达来]
    [吉克|阿的|曲比|沙马|吉木|海来][阿依|伍呷|拉则|木呷|尔布]
  dotted: '{foreign}·{foreign}^6 {foreign}·{foreign}·{foreign} {foreign}·{capital}·{foreign}'
  any_person: '{person}^12 {hard_person}^4 {minority} {masked} {dotted}'
  per: <PER:{person}>^14 <PER:{any_person}>^6
  hard: <PER:{hard_person}>^12 <PER:{minority}>^2 <PER:{dotted}> <PER:{person}>^2
  party: <PER:{masked}>^3 {per}^2 {hard}
  signed: '{per}^10 {hard}^3 <PER:{person:spaced}>^2 <PER:{person:wide}>'
  sur: <PER:{surname}>^4 <PER:{odd_surname}>
  one_sur: <PER:{common_surname}>^9 <PER:[单|解|仇|查|翟|覃|宁|纪|伍|向|常|尚|管|包|关|付|易|毕|左]>
  called: >-
    [小|老]{one_sur}^5 {sur}总^4 {one_sur}[姐|哥|工|叔|董|局|队]^3 {sur}[师傅|先生|女士|小姐|阿姨|同学|老板|大爷|博士]^5
    {sur}<TITLE:[经理|老师|主任|医生|律师|教授|会计|警官|科长|校长|书记|总监|院长|主管]>^4
  someone: '{called}^3 {per}^2 <PER:阿{given_letter}>'
  p: <PER:{person}>
  few: '{p}{=gap}{p}^3 {p}{=gap}{few}^2'
  many: '{few}{=gap}{few}^2 {few}{=gap}{many}'

  # Jobs
  field: 销售 市场 财务 技术 运营 产品 项目 采购 行政 人事 法务 客户 区域 研发 质量 品牌 商务 渠道 生产 投资 人力资源 供应链
  job: >-
    [副|高级|||]{field}[经理|总监]^8 {field}[主管|专员|助理|顾问]^4 [副|常务副||]总经理^4 [副|]董事长^2 [副|高级副|执行|]总裁^2
    [高级|资深|||][软件|算法|测试|前端|电气|结构|运维|机械|]工程师^4 首席[执行|技术|财务|运营]官 [联合|]创始人 [高级|]合伙人
    总经理助理 董事会秘书 独立董事 监事 总工程师 会计 出纳 店长 业务员 设计师 分析师 架构师 [副|]主任 [副|]厂长 文员 C[E|F|T|O]O
  office: '[副|][局长|主任|处长|科长|院长|校长|秘书长|会长|所长]^5 党委[副|]书记 [副|]教授 研究员'
  title: <TITLE:{job}>^8 <TITLE:{office}> <TITLE:{real_title}>
  business_title: <TITLE:{job}>
  department: '{field}部^6 办公室 综合管理部 信息中心 财务科 后勤处 总务科 研发中心 客服中心 工程部 审计部 保卫科 售后服务部'

  # Places
  lucky: 金 阳 华 锦 翠 碧 东 新 龙 嘉 盛 和 安 康 福 瑞 祥 丰 泰 恒 宏 兴 鑫 达 源 海 云 天 星 德 润 美 景 悦 博 创 信 诚 汇 隆 通 远 佳 腾 凯 正 永 顺 辰 卓
  place_word: 人民 解放 建设 中山 和平 文化 光明 胜利 朝阳 青年 长江 黄河 学府 科技 创业 迎宾 滨江 环城 友谊 团结 新华 振兴 花园 世纪 阳光 未来 时代 工业 香樟 银杏 梧桐
  place_name: '{stem}^4 {lucky}{lucky}^3 {place_word}^2'
  road: '{place_name}[东|西|南|北|中||||||][路|路|路|大道|街|大街]^8 {short_city}[东|西||]路 {place_name}[巷|胡同|{numeral}路]'
  estate: >-
    {place_name}[小区|花园|家园|新村|苑|公寓|华庭|雅苑|名邸|嘉园|里|湾|府|新城|公馆|社区|山庄]^5
    {brand}[花园|小区|国际城|御府] {lucky}{lucky}{place_word}[城|小区]
  tower: '[{place_name}|{brand}][大厦|大厦|广场|中心|国际大厦|商务中心|金融中心|科技园|产业园|工业园|写字楼|软件园|物流园]'
  village: '{stem}村^3 {listed_surname}[家|庄|家湾|家沟|楼]村'
  town: '{short_city}^5 {city}^3 [北京|上海|深圳|广州|杭州|天津|重庆|成都][市|]^3 {county} {short_province}'
  loc: <LOC:{town}>^6 <LOC:{short_county}> <LOC:{province}>
  block: <LOC:{nn}[栋|幢|号楼]>^5 <LOC:[A|B|C|D][座|栋|{n}栋]>^2 <LOC:{numeral}[栋|号楼]>
  room: <LOC:{day}0{n}[室|室|室|号|房|]>
  floor: <LOC:[{day}|{day}|{numeral}][层|楼]>
  door: '{block}[<LOC:[{n}|{n}|一|二|三]单元>|]{room}^4 {block}{floor}[{room}|]^2 {block}'
  street: <LOC:{road}><LOC:{count}号>^6 <LOC:{road}> <LOC:{road}><LOC:{count}弄><LOC:{nn}号>
  home: <LOC:{estate}>[<LOC:[{n}|一|二|三]期>|<LOC:[东|西|南|北|A|B]区>|||]{door}
  workplace: <LOC:{tower}>[{door}|{floor}|{floor}{room}]
  local: >-
    {street}^2 {street}{home}^3 {street}{workplace}^3 {home}^2 {workplace} {street}{door}
    <LOC:{village}>[<LOC:[{n}|{numeral}]组>|][<LOC:{count}号>|]^2
  address: '{region}{local}^6 <LOC:{county}>{local} {local}^3 <LOC:{short_city}>{street}'

  # Organisations
  coined: '{brand}^5 {lucky}{lucky}^2'
  trade: 科技^4 信息技术 网络科技 贸易 商贸 实业 建设工程 置业 物业管理 投资管理 文化传媒 生物医药 电子 食品 物流 新能源 机械制造 装饰工程 房地产开发 劳务派遣 餐饮管理 医疗器械 汽车销售服务 教育咨询 环保科技 智能装备 进出口 供应链管理 融资租赁 农业发展 建材 服饰 广告 包装材料 精密模具 化工
  limited: 有限公司^7 股份有限公司^2 有限责任公司 集团有限公司
  company: >-
    {town}{coined}{trade}{limited}^8 {coined}{trade}{limited}^3 {coined}[{trade}|][（{short_city}）|({short_city})]有限公司^2
    {town}{any_brand}{limited} {coined}{trade}{limited}{short_city}分公司 {short_city}{coined}[投资|企业管理]合伙企业（有限合伙）
  short_company: '{coined}[公司|公司|集团]^3 {coined}{trade}公司'
  word_brand: 苹果 小米 联想 理想 长城 大众 现代 统一 光明 平安 格力 锤子 荣耀 得力 海信 娃哈哈 完美 万达 先锋 安踏 白象 雪花 蓝月亮 老干妈 小鹏 红旗 吉利 中兴 东风 圆通 字节 阿里 亚马逊 壳牌 奔驰
  firm: '{listed_company}^3 {brand}^2 {coined}[科技|股份|资本|电子|控股|生物|能源|药业|电器|地产|物流|证券|智能|医疗|食品|传媒]^4'
  seat: '{county}^3 {full_county} {city}'
  court: '{county}人民法院^3 {full_county}人民法院 {city}中级人民法院'
  bureau: '{seat}[公安|教育|民政|财政|司法|水利|税务|统计|审计|商务|林业|交通运输|市场监督管理|自然资源和规划|人力资源和社会保障|住房和城乡建设|农业农村|应急管理|卫生健康|生态环境|文化和旅游|医疗保障|城管|住建|人社]局'
  agency: >-
    {bureau}^6 {court}^2 {seat}人民[检察院|政府] {township}派出所 {county}公安局{stem}派出所 {stem}街道办事处 {village}[村民委员会|委会]
    {stem}社区居委会 {seat}[消防救援大队|疾控中心|融媒体中心|总工会|妇联|红十字会|不动产登记中心|住房公积金管理中心|劳动人事争议仲裁委员会|供电局|公证处]^3
  ministry: 教育部 科技部 工信部 公安部 民政部 司法部 财政部 人社部 自然资源部 生态环境部 住建部 交通运输部 水利部 农业农村部 商务部 文旅部 外交部 应急管理部 国家卫健委 国家发改委 市场监管总局 税务总局 海关总署 证监会 中国人民银行 国家统计局 国家医保局 国家能源局 中央网信办 国务院国资委 全国总工会 共青团中央 全国妇联 最高人民法院 最高检 审计署 国家药监局
  school: >-
    {seat}[第{numeral}|实验|{place_name}][中学|小学]^2 {stem}[镇|乡]中心[小学|幼儿园] {short_city}{numeral}中
    [{town}|][{coined}|小{given_letter}{given_letter}|{place_word}][幼儿园|双语幼儿园|外国语学校|小学]^3
  clinic: >-
    {seat}[第{numeral}人民|人民|中|中心]医院^2 {seat}妇幼保健院 {stem}镇卫生院 {stem}社区卫生服务中心
    [{town}|]{coined}[口腔|眼科|宠物|骨科|中医][医院|诊所]^2
  shop: >-
    [{county}|||]{coined}[超市|便利店|大药房|五金店|水果店|面馆|火锅店|汽修厂|理发店|烘焙坊|茶行|商行|建材经营部|家具厂|服装厂|驾校|旅行社|健身房|琴行|书店|养老院|花店|快餐店]^5
    {listed_surname}记[面馆|烧烤|包子铺|粥铺] {coined}[咖啡|超市|火锅|药房]（{place_name}店）
  practice: >-
    [{short_province}|{short_city}|]{coined}[律师|律师|会计师|税务师]事务所^4 {coined}[工作室|研究院|设计院|基金会|律所]^2
    {county}{coined}[种植|养殖]专业合作社 {city}[{field}|物流|餐饮|软件|建筑]行业协会
  bank: '[中国|][工商|建设|农业]银行^3 [中国|招商|交通|兴业|民生|浦发|中信|光大|平安|华夏|邮储]银行^4 {short_city}[银行|农商银行]^2 [工|建|农|招]行'
  bank_branch: '{bank}[股份有限公司|||][{short_city}分行|{short_city}{place_name}支行|{place_name}支行|{county}支行]'
  carrier: 中通 圆通 韵达 申通 极兔 德邦 京东物流 中通快递 中国邮政 {coined}[物流|快递|速运]
  co: <ORG:{company}>^4 <ORG:{short_company}> <ORG:{firm}>
  biz: <ORG:{firm}>^4 <ORG:{word_brand}> <ORG:{short_company}>
  small: <ORG:[{school}|{clinic}|{shop}|{shop}|{practice}|{bank_branch}]>
  gov: <ORG:{agency}>
  org: '{co}^5 {small}^3 {gov}^2 <ORG:{university}> {biz}'
  employer: '{co}^2 {biz}'
  ministries: <ORG:{ministry}>{=gap}<ORG:{ministry}>^2 <ORG:{ministry}>{=gap}{ministries}^3
  firms: '{biz}{=gap}{biz}^2 {biz}{=gap}{firms}'
  orgs: '{org}{=gap}{org}^3 {org}{=gap}{orgs}'
  city_name: <LOC:{short_city}>^4 <LOC:{short_province}>^2 <LOC:{short_county}>
  cities: '{city_name}{=gap}{city_name} {city_name}{=gap}{cities}^2'
  countries: <LOC:{country}>{=gap}<LOC:{country}> <LOC:{country}>{=gap}{countries}
  bare_body: 公司^3 法院 市政府 董事会 {department}^3 银行 学校 医院 派出所 总部 分公司 物业 集团 居委会 街道办 监管部门 保险公司 供应商 省委 工会 项目组 子公司 某科技公司 业主委员会 我司 贵公司 本院 第三方机构

  # Other names, and things that have none
  app: <PRODUCT:[微信|微信|支付宝|钉钉|飞书|企业微信|腾讯会议|抖音|小红书|高德地图|QQ|云闪付]>
  software: <PRODUCT:[Excel|Word|Photoshop|Outlook|Zoom|Teams|Slack|Jira|Chrome|AutoCAD|MySQL|WPS|Figma|ChatGPT|Docker|PowerPoint]>
  law: 《<LAW:[中华人民共和国|][民法典|劳动合同法|公司法|民事诉讼法|个人信息保护法|招标投标法]>》 《<LAW:{statute}>》
  contract: '[借款|劳动|采购|租赁|房屋买卖|施工|服务|保证|抵押|销售]合同 [保密|补充|合作|还款|和解|股权转让]协议[书|]'
  paper: '{contract}^6 营业执照 告知书 承诺书 授权委托书 验收单 借条 对账单 询证函 报价单 入职登记表 离职证明 行政处罚决定书 道路交通事故认定书 食品经营许可证 催款函 不动产权证书 知情同意书 申请表'
  goods: 办公用品 打印纸 钢材 水泥 服务器 电缆 配件 医用口罩 包装箱 大米 空调 笔记本电脑 轴承 工作服 技术服务费 咨询费 显示器 白酒 板材
  matter: 合同 报价 方案 发票 预算 报销单 排期 需求 样品 周报 验收报告 会议纪要 标书 尾款 图纸 材料 名单 数据 对账单 简历
  major: 计算机科学与技术 工商管理 会计学 法学 机械工程 市场营销 汉语言文学 土木工程 金融学 临床医学 电子信息工程 国际贸易
  degree: 本科^2 硕士 大专 博士 研究生 高中 学士
  ethnicity: 汉族^4 汉^2 回族 满族 壮族 苗族 土家族 蒙古族 藏族
  sex: 男 女
  um: '[]^5 嗯 呃 那个 就是 然后 啊 这个 哎 那个那个 就是说 对对对 嗯嗯'
  ah: '[]^3 啊 呢 吧 哈 呀 哦'

  # Latin script
  first_name: James John Robert Michael David William Richard Thomas Mark Daniel Paul Steven Andrew Kevin Brian George Jason Ryan Eric Frank Peter Jack Tom Tony Leo Sam Ben Alex Chris Nick Henry Oscar Victor Simon Martin Ivan Hans Pierre Carlos Marco Ahmed Raj Kenji Mary Linda Susan Jessica Sarah Karen Lisa Nancy Emily Anna Emma Amy Alice Grace Helen Lucy Lily Cindy Vivian Wendy Sophie Olivia Julia Laura Maria Elena Nina Kelly Tina Coco Fiona Ivy Joyce Priya Yuki Rachel Amanda Bob Bill Andy Jerry Mike Jenny
  last_name: Smith Johnson Brown Jones Miller Davis Wilson Taylor Anderson Moore White Harris Clark Lewis Walker Young Hall Green Baker Cook Turner Parker Evans Wood Garcia Martinez Schmidt Müller Rossi Dubois Patel Singh Kim Tanaka Nguyen Ivanov O'Brien McDonald
  pinyin_surname: wang li zhang liu chen yang huang zhao wu zhou xu sun ma zhu hu guo he lin gao luo zheng liang xie song tang han feng deng cao peng zeng xiao tian dong pan yuan cai jiang yu du
  pinyin: wei fang min jing li qiang lei jun yang yong yan jie juan tao ming chao xiu xia ping gang hui hua xin yu hao zi han xuan yi chen jia qi bo wen xiao hong lin feng zhi guo ying ting kai rui
  syllable: '[b|c|d|f|g|h|k|l|m|n|p|r|s|t|v|z|br|cl|st|tr][a|e|i|o|a|e|an|ar|el|en|er|in|on|or|u]'
  invented: '{syllable}{syllable}[||x|s|n|ra|ly|tic|via]'
  family_name: '{last_name}^3 {english_name}^2 {pinyin_surname:title}^2 {syllable:title}[son|ley|man|berg|ski|ton|ez|ini]^2'
  pinyin_given: '{pinyin:title}[{pinyin}|{pinyin}|]'
  latin_person: >-
    {first_name}\s{family_name}^8 {first_name}\s{capital}.\s{family_name} {invented:title}\s{family_name}
    {pinyin_surname:title}\s{pinyin_given}^2 {pinyin_given}\s{pinyin_surname:title}
  latin_brand: Google Apple Amazon Intel IBM Oracle Siemens Bosch Samsung Sony Nike Tesla Meta Netflix Cisco SAP Dell Airbus Boeing Pfizer Toyota Adobe NVIDIA OpenAI Deloitte KPMG HSBC Visa Shell Uber IKEA Unilever Gartner Goldman\sSachs Morgan\sStanley General\sElectric
  latin_stem: '{invented:title}^4 {english:title}[Tech|Soft|Link|Works|Wave|Labs|Data|Hub|AI|{english:title}]^3'
  latin_company: >-
    {latin_brand}^4 {latin_stem}^4 {latin_stem}\s[Inc.|Ltd.|LLC|GmbH|Corp.|Co.,\sLtd.|AG]^2
    [{latin_stem}|{last_name}|{english_name}|{english:title}\s{english:title}]\s[Capital|Group|Technologies|Systems|Partners|Labs|Holdings|Bank|Energy|Motors|Ventures|Research]^4
  latin_city: London Paris Tokyo Berlin Sydney Boston Seattle Chicago Toronto Singapore Dubai Munich Seoul Bangkok Amsterdam Vancouver Melbourne Austin Dublin Zurich Milan Madrid Mumbai Osaka Shanghai Beijing Shenzhen California Texas Germany Japan Canada India France Vietnam Australia New\sYork Los\sAngeles Hong\sKong San\sJose Palo\sAlto Kuala\sLumpur Silicon\sValley New\sZealand
  latin_place: '{latin_city}^8 {syllable:title}[ville|burg|ford|field|port] {english_name}\s[Street|Road|Avenue|Park|Bay|Island|County]^2'
  model: '{capital}{count}[\sPro|\sMax|\sPlus|\sUltra|||] {capital}{capital}-{n}{d}0 {n}{d}00{capital}'
  eper: <PER:{latin_person}>^10 <PER:{first_name}>^6 <PER:{latin_person:upper}> <PER:{first_name:lower}> <PER:{latin_person:lower}>
  eorg: <ORG:{latin_company}>^14 <ORG:{capital}{capital}{capital}>^2 <ORG:{latin_company:upper}> <ORG:{latin_brand:lower}>
  eloc: <LOC:{latin_place}>^14 <LOC:{latin_city:lower}> <LOC:{latin_city:upper}>
  eproduct: >-
    <PRODUCT:{real_product}>^3 <PRODUCT:{latin_stem}\s{model}>^2 <PRODUCT:[{brand}|华为|小米|联想|惠普|佳能|海尔|奥迪]{model}>^2
    <PRODUCT:[iPhone\s1{d}|iPad\sAir|MacBook\sPro|ThinkPad\s{capital}1{d}|Galaxy\sS2{d}|Model\s[3|Y|S]|Windows\s1[0|1]]>
  P: '{=pad}{eper}{=pad}'
  O: '{=pad}{eorg}{=pad}'
  L: '{=pad}{eloc}{=pad}'
  M: '{=pad}{eproduct}{=pad}'
  jargon_noun: deadline meeting offer case bug demo team project report schedule budget feedback idea plan proposal issue email list timeline scope brief deck agenda roadmap milestone feature ticket workshop pipeline benchmark dashboard template draft summary invoice headcount package release branch token prompt logo slogan banner code\sreview action\sitem use\scase weekly\sreport user\sstory pull\srequest best\spractice
  jargon_verb: check review confirm update follow push sync align share cancel delay approve book call merge test debug deploy submit cover support handle highlight double\scheck follow\sup sign\soff
  jargon_adjective: nice tough urgent busy OK ready professional aggressive tricky cool open clear solid risky fine
  acronym: API SDK KPI OKR ROI CPU GPU SQL HTTP HTTPS JSON XML PDF CRM ERP OA UI UX SOP SaaS VPN DNS USB LED GDP CPI IPO ETF B2B MVP QA FAQ NDA PRD DAU GMV SKU BOM AI IT ID URL APP TCP/IP SSD CT MRI DNA Wi-Fi IoT OCR NLP 5G VIP HTML CSS SLA EBITDA
  language: Python Java C++ JavaScript Go Rust PHP TypeScript Kotlin
  identifier: '{english}_{english} {english}{english:title} get{english:title}() {english:upper}_{english:upper} {english}.{english}() --{english} {english:title}[Error|Exception|Service]'
  file: '[{english}|{english:title}|{english}_{english}|{matter}][_v{n}|_final|{year}||].[pdf|docx|xlsx|csv|py|txt|json|png|zip|log] /[usr|var|data]/{english}/{english}'
  unit: kg km mm GB MB TB kWh MHz mAh ml Mbps ms dB kW ppm rpm MPa fps
  english_noun: '{jargon_noun}^8 {jargon_noun:title}^3 {jargon_noun:upper} {english}^4 {english:title}'
  N: '{=pad}{english_noun}{=pad}'
  V: '{=pad}[{jargon_verb}|{jargon_verb}|{jargon_verb}|{jargon_verb:title}]{=pad}'
  A: '{=pad}{acronym}{=pad}'
  glue: the^3 of and to in for with a is are on that will be this from by not our
  phrase: '{english}^2 {glue}\s{english}^3 {english}\s{glue}\s{english}'
  prose: '{phrase}\s{phrase} {phrase}\s{prose}'

  # The labels of fields
  person_field: 姓名^4 姓\s\s名 联系人^3 经办人 负责人 申请人 收件人 收货人 寄件人 审核人 审批人 制表人 填表人 报销人 开票人 收款人 复核 签字 签名 户名 患者 学生姓名 客户姓名 投保人 被保险人 承租人 借款人 担保人 委托人 授权代表 记录人 主讲人 作者 验收人 面试官 对接人 持卡人 监护人 编制 校对 批准 业主 配偶
  title_field: <TITLE:[法定代表人|法定代表人|项目经理|主治医师|班主任|指导教师|会计|出纳|业务员|司机|客户经理|责任编辑|主持人|总监理工程师|护士|导师|收银员]>
  org_field: 甲方^2 乙方^2 单位名称 公司名称 工作单位 供应商 客户名称 采购人 中标单位 建设单位 施工单位 承包方 发包方 出租方 购买方 销售方 收款单位 付款方 发票抬头 主办单位 承办单位 委托方 申报单位 用人单位 甲方（盖章） 乙方（供方） 生产厂家 投标人
  address_field: 地址^3 住址 住所地 收货地址 注册地址 通讯地址 家庭住址 办公地点 户籍地址 送达地址 项目地点 寄件地址 经营场所 现居住地 地\s\s址

lines:
  # One field of a form, with its value
  named_field: |-
    {person_field}{=colon}{signed}^8
    {person_field}[（签字）|（盖章）|签字|签章]{=colon}{signed}
    [{person_field}|{org_field}][盖章|签章|签字|签名|签收|签字盖章|确认|意见|印鉴|手印][{=colon}|][|________|{date}]^2
    【{person_field}】{per}
    {person_field}（{per}）
    {title_field}{=colon}{signed}^3
    {org_field}{=colon}{co}^4
    {org_field}{=colon}{org}^2
    【{org_field}】{org}
    {address_field}{=colon}{address}^2
    [开户行|开户银行]{=colon}<ORG:{bank_branch}>
    [职务|职位|岗位|应聘职位|现任职务]{=colon}{business_title}^2
    [籍贯|出生地|所在城市|产地|目的地|签订地点|工作地点]{=colon}[{loc}|{region}]
    [毕业院校|学校]{=colon}<ORG:{university}>
    [品牌|厂商|制造商]{=colon}[{biz}|{eorg}]
    [英文名|Name|Contact|Attn][：|: ]{eper}
  plain_field: |-
    [性别|性 别]{=colon}{sex}^2
    民族{=colon}{ethnicity}^2
    [学历|文化程度]{=colon}{degree}
    专业{=colon}{major}
    政治面貌{=colon}[群众|党员|团员]
    [婚姻状况{=colon}[已婚|未婚]|健康状况{=colon}[健康|良好]|年龄{=colon}[2|3|4]{d}岁]
    [金额|合计|单价|合同总价|价税合计|期望薪资|注册资本]{=colon}{money}^2
    [日期|签订日期|出生日期|开票日期|入职时间|有效期至]{=colon}{date}^3
    [电话|手机|联系电话|联系方式|传真|Tel]{=colon}{phone}^3
    [身份证号|证件号码]{=colon}{id_number}
    [编号|订单号|合同编号|工号|账号|税号|单号]{=colon}{code}^2
    [部门|所在部门|申请部门]{=colon}{department}^2
    [邮箱|E-mail|Email][：|: ]{email}
    [品名|货物名称|项目|物料]{=colon}{goods}
    [状态|审批意见|结论|备注]{=colon}[同意|正常|合格|已完成|待审核|无|通过|加急|驳回|良好|暂无|见附件]^2
    [付款方式|结算方式]{=colon}[现金|银行转账|月结|电汇|货到付款]
    [关系|与本人关系]{=colon}[父子|母女|夫妻|本人|朋友|同事]
    [{person_field}|{org_field}]{=colon}[________|无|同上|不详|待定|（盖章）|本人|详见附件]^2
    [备注|说明|事由]{=colon}{clause}
    车牌号{=colon}{plate}
  any_field: |-
    {named_field}^3
    {plain_field}^2

  cell: |-
    {signed}^6
    <PER:{masked}>
    {org}^3
    {loc}^2
    {business_title}
    [{eper}|<ORG:{latin_brand}>|{eloc}]
    {word}^8
    {word}{word}^3
    [{person_field}|{org_field}|{address_field}|{department}|{goods}|{matter}|{major}|{paper}|{bare_body}]^6
    [{jargon_noun:title}|{acronym}|{english}]^2
    [{numeral}、|{n}. |第{numeral}[章|条] ]{word}[与|和|]{word}^2

  people: |-
    [大家好，|您好，|各位好，|][我叫|我是|我的名字叫|本人]{hard}，[今年[2|3|4]{d}岁|来自{loc}|毕业于<ORG:{university}>|是一名{business_title}|很高兴认识大家|现在{employer}工作]。^3
    [这位是|他叫|她叫|这是我同事|新来的同事叫|我儿子叫|我有个朋友叫|给大家介绍一下，这是]{hard}[，{clause}|]。^3
    {hard}[说|表示|认为|介绍|坦言|回忆说|解释道|补充说|告诉<TITLE:记者>]，{clause}[，{clause}|]。^4
    “{clause}。”{hard}[说|笑着说|说道|回答|叹了口气]。^2
    据{hard}[介绍|回忆|透露|反映]，{clause}。
    {hard}[同志|先生|女士|同学][因个人原因辞去{business_title}职务|工作认真负责|荣获一等奖|自{date}起在我单位工作|出席了会议|未能到场]。^3
    [请|麻烦|让|通知|提醒]{hard}[尽快|{when}|][把{matter}发给{per}|到{department}来一趟|提交{matter}|回个电话|核对{matter}|参加会议]。^3
    [如有疑问|详情|报名|具体事宜]请[联系|咨询|找]{hard}[，电话{phone}|（{phone}）|]。^2
    [{matter}|这项工作|该项目|后续事宜]由{hard}[负责|跟进|牵头|审核|起草][，{hard}[协助|配合|复核]|]。^3
    {hard}[和|与|跟|同|及]{hard}[是[同事|夫妻|大学同学|邻居]|一起去了{loc}|于{date}登记结婚|发生争执|都没有来|共同出资{money}]。^3
    {hard}[向|给]{hard}[出具了借条|打了电话|作了解释|道了歉]。
    [经研究，|经董事会审议，|][决定|同意][任命|聘任|提名]{hard}为{business_title}[，免去{hard}的{business_title}职务|]。^2
    {title}{hard}[主持会议|出席并讲话|作了汇报|带队检查|介绍了情况|在会上发言]。^2
    {hard}[{when}请假|已经离职了|出差去了{loc}|还没到|今年考上了<ORG:{university}>|的电话打不通|的{matter}还没交|点了点头|推门走了进来|从小在{loc}长大|值夜班]。^4
    [他的|她的|我的|][妻子|丈夫|父亲|母亲|女儿|儿子|室友|邻居|表哥|徒弟]{hard}[今年[3|4|5]{d}岁|在{org}上班|也在现场|随后赶到|对此并不知情]。^2
    [感谢{hard}的[大力支持|帮助]|欢迎{hard}加入{department}|[恭喜|祝贺]{hard}[获得季度之星|顺利转正]][！|。]^2
    [患者|伤者|村民|考生|乘客|业主|市民|住户|学员]{hard}，{sex}，[2|3|4|5|6]{d}岁，[{region}人|因头晕入院|家住{home}]。^2
    兹证明{hard}（身份证号：{id_number}）系我单位员工，[现任|担任]{business_title}。
    [今借到|今收到|今欠]{hard}{money}，[借款人|经手人]：{hard}
    本人{hard}[自愿|现|特][委托{hard}代为办理相关手续|申请辞职|承诺以上信息属实]。
    [原告|被告|上诉人|被上诉人|申请执行人|被执行人|第三人|被告人][：||]{party}，{sex}，{date}[出生|生]，{ethnicity}[，住{address}|]。^2
    原告{party}[与|诉]被告[{party}|{party}、{party}|{co}][民间借贷|买卖合同|离婚|劳动争议|租赁合同]纠纷一案，本院[于{date}立案|已审理终结]。^2
    [被告人|犯罪嫌疑人|]{party}[伙同|纠集|指使|电话联系]{party}[、{party}|][窃取|骗取|拿走]被害人{party}[的手机|现金{money}]。^2
    证人{party}[、{party}|]的证言[证实|证明]，{party}[当时不在现场|曾向{party}借款|将车停在{street}]。
    {party}[辩称|诉称|供述|陈述|称]，{clause}。^2
    {party}[向{party}借款{money}|对{party}提起诉讼|为{party}提供担保|从{party}处购得{goods}]。
    {party}[将|把]{party}[打伤|推倒在地|诉至法院|送往<ORG:{clinic}>]。
    {party}[于|在]{date}[向{party}转账{money}|被刑事拘留|到案|通过{app}联系{party}|驾驶{plate}号轿车离开]。^2
    {party}[系|是]{party}[之子|之妻|的父亲|的雇主|的朋友]。
    [委托诉讼代理人|辩护人][：|]{per}，<ORG:{short_province}{coined}律师事务所><TITLE:[实习||]律师>。
    {clause}，{hard}[却不这么看|对此深有体会|也有同感|心里很清楚]。^2
    {sentence}{hard}[对此表示认同|没有回应|听后沉默了|如是说]。

  forms: |-
    {named_field}^16
    {plain_field}^7
    {any_field}{=cut}{any_field}^12
    {named_field}{=cut}{plain_field}{=cut}{any_field}[{=cut}{any_field}|]^6
    {person_field}{=colon}{per}{person_field}{=colon}{per}[{title_field}{=colon}{per}|]^2
    姓名{=colon}{signed}{=gap}性别{=colon}{sex}{=gap}[民族{=colon}{ethnicity}|年龄{=colon}[2|3|4]{d}]^2
    [甲方|出租方|买方|委托方|转让方]{=colon}[{co}|{per}]{=cut}[乙方|承租方|卖方|受托方|受让方]{=colon}[{co}|{signed}]^3
    {co}（以下简称“[甲方|乙方|公司|本公司]”）与[{co}|{per}]（以下简称“[乙方|丙方]”）[经友好协商|根据{law}]，[达成如下协议|签订本合同]。
    <ORG:{town}{=coined}{trade}{limited}>（以下简称[“<ORG:{=coined}>”|<ORG:{=coined}公司>]）[成立于{date}|注册资本{money}]。
    [本报|]<TITLE:[记者|见习记者|通讯员]>[ |：|]{few}[ 报道| 摄| 文/图|]^2
    （<TITLE:[记者|编辑|责任编辑|实习生]>{=colon}{signed} <TITLE:[通讯员|实习生|主编]>{=colon}{signed}）
    [文|图|撰稿|供稿|摄影|整理|审核|翻译][/|：|｜| ]{signed}[ [图|校对|排版][/|：]{signed}|]^2
    <TITLE:[审判长|审判员|人民陪审员|书记员|法官助理]>[ |\w|\w\w|]{signed}^2
    <TITLE:[审 判 长|审 判 员|书 记 员|审\w判\w员|书\w记\w员]>[ |\w|\w\w]{signed}
    {nn}{=bar}{per}{=bar}{sex}{=bar}[{department}|{ethnicity}|{degree}]{=bar}[{business_title}|{phone}|{date}]^4
    {per}{=bar}{org}{=bar}[{business_title}|{phone}|{loc}]^3
    {code}{=bar}{co}{=bar}{goods}{=bar}{money}[{=bar}{per}|]^2
    {date}{=bar}{per}{=bar}[{loc}|{word}|{matter}]{=bar}[已完成|{money}|待处理|合格]^2
    [序号|编号]{=bar}[姓名|联系人|客户]{=bar}[性别|部门|单位]{=bar}[职务|电话|金额|{word}]{=bar}备注
    {word}{=bar}{word}{=bar}{word}{=bar}[{word}|{count}]^2
    {word}{=gap}{word}{=gap}{word}[{=gap}{word}|]^2
    [尊敬的|亲爱的|]{called}[：|，][您好！|你好，{clause}。|]^4
    [尊敬的|亲爱的][客户|用户|各位领导|各位同事|家长|业主|先生/女士][：|，][您好！|]
    [尊敬的|致：|致]{org}[：|]
    [Hi|Hello|Dear|hi] [{someone}|{eper}|all|team]，[{clause}|附件是{matter}，请查收]。^2
    [此致敬礼|顺祝商祺|祝好|谢谢|Best regards,|Thanks,|特此证明] [{signed}|{org}][ {date}|]^2
    {signed}{=cut}{business_title}{=cut}{employer}[{=cut}{phone}|]^2
    [{signed}|{org}][ |\w|\t|]{date}^2
    [发件人|收件人|抄送|From|To|Cc][：|: ]{per} \<{email}\>[; {per} \<{email}\>|]
    [{per}|{someone}][ {time}：|：|: |（{time}）：]{chat}^4
    [\[{time}\]|{date} {time}] {per}[：| ]{chat}^2
    @{per} [{chat}|请看一下{matter}]^2
    {per}[邀请{per}加入了群聊|撤回了一条消息|拍了拍{per}|提交的{matter}已通过|向你转账{money}]^2
    {period}{=bar}{employer}{=bar}[{department}{=bar}|]{business_title}^3
    {period}{=bar}<ORG:{university}>{=bar}{major}{=bar}{degree}^2
    {year}年[至今|{n}月起|至{year}年][任|担任|历任]{employer}{business_title}[、{business_title}|][，兼任{employer}{business_title}|]。^2
    {per}[先生|女士|]，{year}年生，<LOC:中国>国籍，{degree}学历，[曾任|现任]{employer}{business_title}。
    [购买方|销售方|购货单位][名称|]{=colon}{co}{=cut}纳税人识别号{=colon}91{dddd}{dddd}MA{code}
    收款人{=colon}{per}{=cut}复核{=colon}{per}{=cut}开票人{=colon}{per}
    [送货单|出库单|入库单]{=cut}客户{=colon}{org}{=cut}{goods}{nn}[箱|件|吨|台]{=cut}签收{=colon}{signed}

  side_by_side: |-
    [出席|参会人员|列席|获奖名单|缺席|小组成员|值班人员|作者|编委|录取名单|主演|抄送|一等奖|候选人]{colon}[{few}|{many}]^5
    [{few}|{many}]^3
    [{few}|{many}][等|等人|等同志|][参加会议|出席|参加调研|获得表彰|陪同|分别发言|当选]。^4
    [参加座谈的还有|受表彰的有|同行的有]{many}[等|]。
    {p}[会见|看望|致电|回应|力挺|起诉|对阵|接替|不敌|专访]{p}^2
    {ministries}[联合|等部门|等{numeral}部门联合][印发通知|发布公告|召开会议|开展专项行动|发文]^4
    {ministries}
    {gov}{=gap}{gov}[{=gap}{gov}|][联合执法|联合发布|开展检查|]^2
    {firms}[等企业|等公司|][纷纷入局|涨停|跌幅居前|参与了投标|达成合作|相继发布财报|均未回应]^4
    [合作伙伴|主要客户|中标候选人|参展企业|股东]{colon}{firms}^2
    [主办单位|协办单位|参加单位|抄送]{colon}{orgs}^2
    {cities}[等地|等城市|][有大到暴雨|均设有网点|陆续出台新政|包邮|的客户较多]^3
    [途经|覆盖|业务遍及|下一站|配送范围：|先后去了]{cities}[等地|]^2
    [出口到|访问|来自|销往]{countries}[等地|]
    {city_name}[到|至|飞|—|-|→|开往]{city_name}[的高铁|的航班|的机票|专线|]^2
    {employer}{=gap}{business_title}{=gap}{per}[表示，{clause}。|出席|一行来访|致辞|]^5
    {gov}<TITLE:{office}>{per}[带队检查|介绍，{clause}。|参加|]^2
    <ORG:{university}><TITLE:[教授|副教授|校长|讲师]>{per}{=gap}{employer}{business_title}{per}[作报告|参加对话|]
    {title}{=gap}{p}{=gap}{title}{=gap}{p}[{=gap}{business_title}{=gap}{p}|]^2
    {biz}{p}[：{clause}|回应质疑|谈行业前景]^2
    {per}{=gap}{business_title}[{=gap}{per}{=gap}{business_title}|]

  organisations: |-
    {employer}[与|和|同|跟]{org}[签署战略合作协议|签订了《{contract}》|达成和解|共建实验室|存在关联关系]。^4
    {employer}向{org}[支付{money}|采购{goods}|发出《[催款函|询证函|律师函|解除合同通知书]》|供货|借款{money}|捐赠{goods}]。^3
    {gov}对[{co}|{small}][作出行政处罚|进行了检查|立案调查|罚款{money}]。^3
    {employer}[诉|起诉|状告]{employer}[买卖合同纠纷案|不正当竞争|侵害商标权]^2
    {employer}因{employer}[逾期付款|停产|破产|违约][遭受损失|而计提坏账|被迫停工]。
    {employer}将{employer}[告上法庭|诉至<ORG:{court}>|列为供应商|收入旗下]。^2
    {employer}[为|替]{employer}[提供担保|垫付货款|代工]。
    {employer}[从|自]{employer}[购入{goods}|受让股权|租赁厂房]。
    {employer}[被|由]{employer}[收购|控股|全资持有|托管]。
    {employer}[系|是]{employer}的[全资子公司|控股股东|代理商|最大客户]。
    {biz}[收购|入股|牵手|超越|增持|减持|投资|联手|挑战|取代]{biz}^2
    {biz}[发布|公布|披露][了|][年报|三季报|新品|招聘计划|致歉声明][，{clause}。|]^2
    {biz}[宣布|回应称|公告称|表示|方面称]，{clause}。^3
    {biz}[的股价|的市值|的销量|的营收|的市场份额|今年的利润][大涨|下滑了{nn}%|超过了{biz}|不如{biz}|再创新高]。^2
    [我|他|她|我同学][在|去了|入职了|刚离开|想跳槽到]{biz}[，做{business_title}|，待遇还不错|]。^2
    [买|选|用|换成]{biz}[还是{biz}好|的{goods}怎么样|的吧，售后好]^2
    <ORG:{school}>[举行开学典礼|召开家长会|开展消防演练|的{called}很负责|招聘<TITLE:[教师|保育员|保安]>]。^2
    [他|患者|伤者|老人][被送往|在|转入|曾到]<ORG:{clinic}>[治疗|就诊|做了检查|住院]。^2
    [我|他|当事人|{per}]在<ORG:{shop}>[消费了{money}|办了张卡|打工|付了款|干了{numeral}年]。^2
    {small}[因{word}问题被投诉|已暂停营业|正式开业|被责令整改|发来通知|获评先进单位|位于{street}]。^3
    [本次|该][审计|评估|活动|项目|培训]由[{co}|<ORG:{practice}>][承办|负责|组织实施|提供支持]。^2
    [经|据]{gov}[批准|调查|核实|认定|通报]，{clause}。^2
    [请到|可前往|已向|需报]{gov}[办理|申请|备案|反映情况]。^2
    [款项|货款|保证金][汇入|转至|存入]<ORG:{bank_branch}>[账户|]，户名{co}。
    <ORG:{company}{department}>[负责解释|发出通知|提供了{matter}]。
    {employer}的{department}[正在招人|已经确认|还没回复]。
    {org}[依据|违反了|按照]{law}[第{numeral}条|]的规定，{clause}。
    {employer}[亮相|赞助了]<EVENT:[{real_event}|第{numeral}届{short_city}[国际|][汽车|食品|动漫|茶业|科技]博览会]>。
    {per}[在{app}上|][推荐了|正在看|提到了]《<WORK:{real_work}>》。
    {clause}，{org}[对此不予认可|尚未答复|也不例外|已介入]。^2
    {sentence}{org}[未予置评|随后作出回应|证实了这一消息]。

  addresses: |-
    {address}^10
    {region}^2
    {door}
    {address_field}{colon}{address}[{cut}邮编{colon}{n}{d}{dddd}|]^4
    {per}{=cut}{phone}{=cut}{address}^3
    {address}[ |，|]{per}[收|（收）| {phone}|{phone}]^3
    {region}{street}[{workplace}|][ |]<ORG:[{coined}{trade}{limited}|{shop}]>[ {per}收|]^3
    [请寄到|送到|麻烦送至|发票寄|地址改成|我家在|我住|公司搬到了|东西放在]{address}[，谢谢|就行|。|]^5
    {per}[家住|现住|租住在|户籍在|居住于]{address}[，{clause}|]。^2
    {co}[位于|注册地为|，住所地|坐落于]{address}。^2
    [甲方将|{per}将|被告将][位于|坐落于]{address}的[房屋|商铺|房产][出租给|抵押给|转让给][乙方|{per}]。^2
    [{when}|{date}]，{address}[发生火灾|停水|有人报警|电梯故障|发生漏水]。^2
    [会议|面试|培训|开标][地点：|定在]{workplace}
    {home}的[业主|住户|租客]{called}[反映|投诉|来电说]，{clause}。^2
    [在|位于|行驶至]<LOC:{road}>[与|和]<LOC:{road}>[交叉口|路口][东{n}00米|附近|西北角|]
    {street}[对面|旁边|附近|门口|往南{n}0米][有家<ORG:{shop}>|的快递柜|见]
    [从|由]<LOC:{estate}>[到|去|打车到]<LOC:[{tower}|{short_city}[东|南|西|北|]站|{place_name}[公园|大酒店|体育馆]]>[要多久|大约{nn}公里|怎么走]

  latin_names: |-
    [请|麻烦|让|已经请]{P}[把{matter}发给{P}|确认一下{matter}|{V}一下这个{N}|{when}回复]。^3
    [我|我们|{someone}][{when}|][和|跟|约了]{P}[开会|聊了一下|吃饭|对过{matter}]。^3
    {eper}{=pad}[说|表示|认为|指出|在邮件中提到]，{clause}。^3
    {eper}{=pad}[是我们的{business_title}|{when}休假|负责这个{N}|已经到{L}了|加入了{O}|来自{L}]。^4
    {eorg}{=pad}[的|]{business_title}{P}[表示，{clause}|{when}来访|将出席会议|宣布离职]。^4
    [我叫|我是|你可以叫我|我的英文名是|这位是|联系人是]{P}[，来自{O}|，在{L}工作|]。^2
    {per}（{eper}）[现任{O}的{business_title}|出席了会议|负责对接]。
    <PER:{dotted}>（<PER:{latin_person}>）[说|认为]，{clause}。
    {biz}（<ORG:{latin_company}>）[成立于{year}年|总部位于{L}]。
    {eper}、{eper}{=pad}和{P}[都会参加|共同撰写了报告|在同一个{N}]。^2
    [感谢|抄送|转给|问一下|有问题找|@]{P}^2
    {eorg}{=pad}[宣布|计划|已完成|拟][收购|投资|起诉]{O}[，{clause}|]。^2
    {employer}[与|和]{O}[签署合作协议|成立合资公司|达成和解|是竞争对手]。^2
    [他|她|{per}][曾在|目前在|之前在]{O}[工作|实习|担任{business_title}|做{A}开发]。^3
    [据|根据]{O}[的报告|统计|的数据|预测]，{clause}。^2
    [客户|供应商|合作方|投资方][包括|有]{=pad}{eorg}[、{eorg}|、{biz}]{=pad}等。^2
    本轮融资由{O}领投，{O}跟投。
    {eorg}{=pad}[在{L}设立了办事处|的总部在{L}|的股价大跌|发来了{N}|发布了{M}]。^4
    [他|她|{per}]毕业于{=pad}<ORG:[University of {english_name}|{english_name} University|{english_name} College|MIT|Stanford|UCLA]>{=pad}[，{clause}|]。
    [我|他|{someone}][{when}|][飞|要去|刚到|搬到了|住在]{L}[，然后转机去{L}|，{clause}|]。^3
    [货物|航班|这批{goods}][从|由]{L}[发往|飞往|运到][{L}|{loc}]。^2
    [会议|展会|培训]将在{L}[举行|举办]。
    [我|他|公司][新买了|换了|入手了|采购了{nn}台|一直在用]{M}[，感觉不错|，{clause}|]。^3
    {eproduct}{=pad}[和{M}哪个好|的售价为{money}|正式上市|支持{A}|续航怎么样]^3
    [请用|我们用|打开|熟练使用|先安装]{=pad}{software}{=pad}[和{=pad}{software}|处理{matter}|导出{A}|]^2
    {english:title} {prose} [with|by|from|said] {eper}[ {phrase}|].
    <PER:{latin_person}> [said|joined the|will|has|is] {prose}.
    {english:title} {prose} [in|near] <LOC:{latin_place}>[ {phrase}|].
    <ORG:{latin_company}> [announced|reported|acquired the|launched] {prose}.
    Please [contact|ask|email|call] {eper} [for|about] the {jargon_noun}.

  plain_english: |-
    [这个|那个|我们的|你的|新的|上次的]{N}[{when}之前要{V}|还没{V}|需要再{V}一下|有点问题|已经发你了|谁来负责|先放一放]^6
    [麻烦|请|帮我|记得|我来|大家]{V}一下[这个{N}|{matter}|{when}的{N}|]^4
    [{when}|等会儿|下午]有个{N}[，{clause}|，别迟到|要{V}]^2
    [我觉得|感觉|这次|客户那边][很|不太|挺|比较]{=pad}{jargon_adjective}{=pad}[，{clause}|]^2
    {someone}[说|觉得|问][这个|那个]{N}[要先{V}|可以{V}了|不太{=pad}{jargon_adjective}]^2
    {jargon_noun:title}{=pad}[是{when}|已经更新|改到{when}了|还没定|见附件|如下：]^3
    [通过|基于|支持|采用|优化|接入|提升|关于]{A}[和{A}|][的方案|接口|系统|指标|技术|][，{clause}。|]^4
    {acronym}{=pad}[同比增长{nn}%|是什么意思|不达标|出了问题|已经上线|与{A}的区别]^3
    [熟悉|掌握|精通|会用]{=pad}{language}[、{language}|]{=pad}[和{A}|开发|编程]
    [请查收|附件是|打开|已上传|找不到|保存为]{=pad}{file}{=pad}[，{clause}|文件|]^2
    [调用|修改|设置|报错|参数|返回|检查]{=pad}{identifier}{=pad}[即可|时出错|的值|之后重启|]^2
    [if|return|import|def|const|SELECT|print] {identifier}[ = {count};|({english})| FROM {english}|:]
    [容量|重量|功率|规格|速度|上限][为|约|：|不超过]{count}{=pad}{unit}[，误差{n}{unit}|]
    {word}（[{english}|{english:title}|{english:title} {english:title}|{acronym}]）[是指|指的是|即]{clause}。^2
    [点击|选择|进入|勾选]{=pad}[{english:title}|Settings|Submit|Next|Save As|Login|Cancel]{=pad}[按钮|菜单|页面|选项]^2
    [单词|英文里|这里的|所谓]{=pad}[{english}|{english:title}]{=pad}[是什么意思|怎么翻译|指的是{word}]
    [OK|Sorry|Thanks|Yes|No|Hello|Anyway|Btw|FYI|ASAP|Good|Wow|Please|Done|Note|PS|Tips][，|！| ]{clause}^3
    {english:title} {prose}[.|?|, {prose}.]^3
    [The|This|We|Please|It|All|If|Our|Thank you for] {prose}.^2
    [{n}. |{n}.{n} ||]{english:title} [{english:title}|[and|of|for] {english:title}|{jargon_noun:title}][ {jargon_noun:title}|]^3
    {english:upper} {jargon_noun:upper}
    [Date|Status|Total|Subject|Notes|Version|Amount|Description]: [{date}|{english:title} {phrase}|{count}]

  chat: |-
    [好的|收到|没问题|辛苦了|谢谢|明白|稍等|马上|哈哈|行|可以|在吗]^2
    {clause}^3
    {someone}[在吗|到了吗|你看下{matter}|辛苦了]^2
    {matter}[发你了|我改好了|{when}给你|已经给{someone}了]^2
  speech: |-
    [喂|你好|您好]{um}[是|请问是]{called}[吗|吧]{um}我是[<ORG:{carrier}>的<TITLE:快递员>|<ORG:{carrier}>的|送外卖的|物业的]{um}[你的快递到了|东西给你放门口了|我到<LOC:{estate}>了|麻烦下来取一下]{ah}^3
    [您好|喂您好]{um}这里是[<ORG:{bank}>|{biz}|{small}]{um}[我是<TITLE:[客服|客户经理]>{someone}|工号{dddd}|我姓{sur}][请问有什么可以帮您|想跟您做个回访|您有一笔账单逾期了]^3
    {um}我叫{um}{hard}{um}[手机号是{phone}|我想查一下订单|我要投诉|之前打过电话|住在{local}]^3
    [我姓|免贵姓|他姓]{=one_sur}{um}[你叫我小{=one_sur}就行|电话是{phone}|名字不记得了]
    {um}{someone}{um}[你|您][把那个{matter}|把{matter}][发给|拿给|转给]{someone}[看一下|签个字|]{ah}^4
    {um}{someone}[说|跟我说|刚才说|的意思是]{um}{clause}{ah}^4
    {clause}{um}[你问一下|回头找|这事得问|记得告诉]{someone}{ah}^2
    {=called}{=called}[在吗|你听得到吗|等一下|你过来一下]{ah}
    {um}[下面|接下来|那]请{um}[{department}的|{biz}的|]{someone}[讲一下|说两句|汇报一下|补充一下]{um}[{matter}的情况|]^3
    {um}[今天|这次][参会的|来的|值班的]有[{called}{called}|{p}{p}][还有|和]{someone}{ah}^2
    {someone}[和|跟]{someone}{when}[去|到|飞]{loc}[出差|见客户|跟{biz}的人谈]{um}{clause}^2
    {um}我们[跟|和]{biz}[那边|]的{matter}{um}[还没签|{when}能定|是{someone}在跟]{ah}^3
    {um}地址是{um}{region}{um}{local}{um}[收件人{per}|对|电话{phone}]^2
    师傅{um}[我去|到|麻烦去][<LOC:{tower}>|<LOC:{estate}>|{street}]{um}[多少钱|快一点|靠边停就行]
    [我|我我|我那个][在|是在]{um}[{small}|{biz}][上班|办的|买的]{um}{clause}^2
    [你|您][用|在]{app}[发我|转给{someone}|搜一下|跟{someone}说一声]{ah}
    [帮我|给我][订一张|查一下]{when}[从|]{city_name}[到|去|飞]{city_name}的[票|高铁|航班]{ah}
    [打电话给|发消息给|呼叫|提醒我联系|帮我找一下]{someone}^2
    {um}{clause}{um}{clause}{ah}^3
    [师傅|老板|美女|大哥|阿姨|亲|各位|小伙子|老兄|小姐姐]{um}[{clause}|这个多少钱|麻烦问一下|你稍等]{ah}^2
    {called}[，|][早|早上好|您好|好久不见|辛苦了|{when}有空吗|{matter}放您桌上了]^3
    [谢谢|好的|收到|没问题|对不起啊]{called}[，{clause}|]^2

  no_names: |-
    [案号：|本院作出的|不服|详见|依据|]{case_number}[民事判决书|民事裁定|判决|]^4
    [根据|按照|文号：|参照|]{paper_number}[文件|文件要求，{clause}。|]^3
    [车牌号为|驾驶|号牌|请车主挪一下|一辆]{plate}[的轿车|号小型客车|号货车|]^3
    {plate}[与{plate}发生碰撞|违章停车|已入场|]^2
    [订单号|运单号|流水号|发票号码|工单|批号]{colon}{code}[已发货|已签收|处理中|]^2
    {bare_body}[已经|尚未|正在|将于{when}][审核|批准|回复|处理|收到][{matter}|该申请|此事]。^4
    [请|已报|提交|交由|联系]{bare_body}[和{bare_body}|][审批|备案|处理|确认]。^3
    {bare_body}[认为|表示|要求|决定]，{clause}。^3
    [双方|甲乙双方|原、被告|当事人][签订了|签署|补签了]《{contract}》[及《{contract}》|][，{clause}|]。^3
    [请携带|需提供|附件：|提交了|已收到]《{paper}》[、《{paper}》|][复印件|原件|一份|]^3
    [甲方|乙方|买方|承租人|原告|被告|申请人][应于{date}前|应当|有权要求对方|未按约定][支付{money}|交付{goods}|提供{matter}|承担违约责任]。^3
    [某|某某|XX|××][公司|单位|小区|医院|部门]的{matter}[有误|已归档]
    [总之|总的来说|小结一下|老实说|汇总一下]，{clause}。
